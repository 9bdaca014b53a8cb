"""Rewrites of a converted .tflite file that make it smaller and faster.

The converter's own int8 stores a tied embedding twice, and uses a scale for each row, which
runtimes before 2.17 refuse. A shortlist's rows are widened before they are multiplied: an int8
BATCH_MATMUL on gathered rows is faster, but LiteRT 2.4 gives wrong values and 1.2 to 2.1 refuse it.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Op, Type = schema.BuiltinOperator, schema.TensorType
Model: TypeAlias = schema.ModelT

_NUMBERS = (Type.FLOAT32, Type.FLOAT16, Type.INT32)
_INTEGERS = (Type.UINT8, Type.INT16, Type.INT32)
_FLOATS = {Type.FLOAT32: "<f4", Type.FLOAT16: "<f2"}
_LARGE = 4096  # bytes; smaller constants are left as they are
# The versions that these ops need for int8 inputs. Runtime 2.14 has them all.
_INT8_VERSIONS = {Op.FULLY_CONNECTED: 9, Op.GATHER: 2, Op.DEQUANTIZE: 2}


def unpack(content: bytes) -> Model:
    return schema.ModelT.InitFromPackedBuf(content, 0)


def compact(model: Model, int8: bool) -> None:
    for graph in model.subgraphs:
        _fill_zeros(model, graph)
        _put_branches_last(model, graph)
        if int8:
            _quantize(model, graph)
    _drop_names(model)
    _share_buffers(model)


def pack(model: Model) -> bytes:
    """Write the file. The model cannot be used afterwards."""
    for graph in model.subgraphs:
        for op in graph.operators:
            op.inputs, op.outputs = np.int32(op.inputs), np.int32(op.outputs)
            op.builtinOptions = op.builtinOptions and _SharedTable(op.builtinOptions)
        graph.operators = list(map(_SharedTable, graph.operators))
        graph.tensors = list(map(_SharedTable, graph.tensors))
    builder = _Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def integer_constants(model: Model) -> np.ndarray:
    """The bytes of all integer tables, end to end."""
    tables = (data for tensor, data in _constants(model) if tensor.type in _INTEGERS)
    return np.concatenate([np.zeros(0, np.uint8), *tables])


def float_constants(model: Model, unrounded: bool = False) -> list[np.ndarray]:
    """All other constants, as float32; if `unrounded`, as they were before they became int8."""
    constants = []
    for tensor, data in _constants(model):
        if tensor.type in _FLOATS:
            values = data.view(_FLOATS[tensor.type]).astype("<f4")
        elif scale := _scale(tensor):
            values = tensor.unrounded if unrounded else data.view(np.int8) * np.float32(scale)
        else:
            continue
        constants.append(values.reshape(() if tensor.shape is None else tensor.shape))
    return constants


def add_metadata(model: Model, name: bytes, content: bytes) -> None:
    entry = schema.MetadataT()
    entry.name, entry.buffer = name, _add_buffer(model, np.frombuffer(content, np.uint8))
    model.metadata = [*(model.metadata or []), entry]


def metadata(model: Model, name: bytes) -> bytes | None:
    entries = (entry for entry in model.metadata or [] if entry.name == name)
    return next((model.buffers[entry.buffer].data.tobytes() for entry in entries), None)


def _constants(model: Model) -> Iterator[tuple[Any, np.ndarray]]:
    """Each once, with its bytes. Stored models point into this sequence, so it must not change."""
    seen = set()
    for tensor in (tensor for graph in model.subgraphs for tensor in graph.tensors):
        data, key = model.buffers[tensor.buffer].data, (tensor.buffer, tensor.type, _scale(tensor))
        if data is not None and len(data) and key not in seen:
            seen.add(key)
            yield tensor, data


def _scale(tensor: Any) -> float | None:
    scales = tensor.quantization and tensor.quantization.scale
    return None if scales is None else float(np.float32(scales[0]))


class _Builder(flatbuffers.Builder):
    """Writes equal vectors and tables once. The graphs of different sizes have most in common."""

    def __init__(self) -> None:
        super().__init__()
        self.offsets: dict[Any, int] = {}

    def CreateNumpyVector(self, values: np.ndarray) -> int:
        if values.dtype == np.uint8:  # a buffer, which readers that map the file want aligned
            self.Prep(16, len(values))
            return super().CreateNumpyVector(values)
        key = _content(values)
        if key not in self.offsets:
            self.offsets[key] = super().CreateNumpyVector(values)
        return self.offsets[key]


class _SharedTable:
    def __init__(self, table: Any) -> None:
        self.table = table

    def Pack(self, builder: _Builder) -> int:
        key = _content(self.table)
        if key not in builder.offsets:
            builder.offsets[key] = self.table.Pack(builder)
        return builder.offsets[key]


def _content(value: Any) -> Any:
    """A key that is equal for equal parts of a model."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.tobytes()
    if isinstance(value, list):
        return tuple(map(_content, value))
    if hasattr(value, "Pack"):
        fields = (field for name, field in vars(value).items() if name != "unrounded")
        return type(value), *map(_content, fields)
    return value


def _fill_zeros(model: Any, graph: Any) -> None:
    """Make the loops' empty buffers at run time instead of storing them."""
    for index, tensor in list(enumerate(graph.tensors)):
        data = _large_data(model, tensor)
        is_bias = len(tensor.shape if data is not None else ()) < 2
        if not is_bias and tensor.type in _NUMBERS and not np.any(data):
            tensor.buffer = 0
            if tensor.type == Type.FLOAT16:  # Its only use is to be widened, so fill the result.
                (widen,) = (op for op in graph.operators if index in op.inputs)
                graph.operators.remove(widen)
                (index,) = widen.outputs
                tensor = graph.tensors[index]
            shape = _add_tensor(
                model, graph, Type.INT32, [len(tensor.shape)], np.int32(tensor.shape)
            )
            zero = _add_tensor(model, graph, tensor.type, [], np.zeros(1, np.int32))
            graph.operators.insert(0, _operator(model, Op.FILL, 1, [shape, zero], [index]))


def _put_branches_last(model: Any, graph: Any) -> None:
    """The runtime prepares every op that follows a branch anew, on each call."""
    early, late, from_branches = [], [], set[int]()
    for op in graph.operators:
        is_branch = model.operatorCodes[op.opcodeIndex].builtinCode == Op.IF
        if is_branch or not from_branches.isdisjoint(op.inputs):
            late.append(op)
            from_branches.update(op.outputs)
        else:
            early.append(op)
    graph.operators = early + late


def _quantize(model: Any, graph: Any) -> None:
    """Store as int8 each matrix that is only multiplied by or looked up in."""
    uses: dict[int, list[tuple[Any, int, int]]] = {}
    for op in graph.operators:
        code = model.operatorCodes[op.opcodeIndex].builtinCode
        for slot, index in enumerate(op.inputs):
            uses.setdefault(index, []).append((op, code, slot))

    for index, tensor in list(enumerate(graph.tensors)):
        data = _large_data(model, tensor)
        roles = {(code, slot) for _, code, slot in uses.get(index, [])}
        if data is None or tensor.type != Type.FLOAT32 or len(tensor.shape) != 2:
            continue
        if not roles <= {(Op.FULLY_CONNECTED, 1), (Op.GATHER, 0)}:
            continue
        weights = np.frombuffer(data, np.float32)
        scale = float(np.abs(weights).max()) / 127 or 1.0
        tensor.type, tensor.unrounded = Type.INT8, weights
        tensor.buffer = _add_buffer(model, np.round(weights / scale).astype(np.int8))
        tensor.quantization = schema.QuantizationParametersT()
        tensor.quantization.scale, tensor.quantization.zeroPoint = [scale], [0]

        for op, code, _ in uses.get(index, []):
            op.opcodeIndex = _opcode(model, code, _INT8_VERSIONS[code])
            if code == Op.FULLY_CONNECTED:
                op.builtinOptions.asymmetricQuantizeInputs = True
            else:
                (result,) = op.outputs
                rows = _add_tensor(model, graph, Type.INT8, graph.tensors[result].shape)
                graph.tensors[rows].quantization = tensor.quantization
                op.outputs = [rows]
                widen = _operator(
                    model, Op.DEQUANTIZE, _INT8_VERSIONS[Op.DEQUANTIZE], [rows], [result]
                )
                graph.operators.insert(graph.operators.index(op) + 1, widen)


def _drop_names(model: Any) -> None:
    """Tensors' names can outweigh a small model. Hosts find inputs and outputs by name."""
    entries = {signature.subgraphIndex for signature in model.signatureDefs}
    for number, graph in enumerate(model.subgraphs):
        named = {*graph.inputs, *graph.outputs} if number in entries else set()
        for index, tensor in enumerate(graph.tensors):
            tensor.name = tensor.name if index in named else None
            if tensor.quantization is not None and tensor.quantization.scale is None:
                tensor.quantization = None


def _share_buffers(model: Any) -> None:
    """Keep one copy of each buffer that is still in use. The first stands for no data."""
    numbers, buffers = {b"": 0}, [schema.BufferT()]
    tensors = [tensor for graph in model.subgraphs for tensor in graph.tensors]
    for holder in [*tensors, *(model.metadata or [])]:
        buffer = model.buffers[holder.buffer]
        content = b"" if buffer.data is None else buffer.data.tobytes()
        if content not in numbers:
            numbers[content] = len(buffers)
            buffers.append(buffer)
        holder.buffer = numbers[content]
    model.buffers = buffers


def _large_data(model: Any, tensor: Any) -> Any:
    data = model.buffers[tensor.buffer].data
    return data if data is not None and len(data) >= _LARGE else None


def _add_buffer(model: Any, values: Any) -> int:
    model.buffers.append(schema.BufferT())
    model.buffers[-1].data = np.frombuffer(values.tobytes(), np.uint8)
    return len(model.buffers) - 1


def _add_tensor(model: Any, graph: Any, kind: int, shape: Any, values: Any = None) -> int:
    tensor = schema.TensorT()
    tensor.type, tensor.shape, tensor.hasRank = kind, shape, True
    tensor.buffer = 0 if values is None else _add_buffer(model, values)
    graph.tensors.append(tensor)
    return len(graph.tensors) - 1


def _operator(model: Any, code: int, version: int, inputs: list[int], outputs: list[int]) -> Any:
    op = schema.OperatorT()
    op.opcodeIndex, op.inputs, op.outputs = _opcode(model, code, version), inputs, outputs
    return op


def _opcode(model: Any, code: int, version: int) -> int:
    for index, known in enumerate(model.operatorCodes):
        if (known.builtinCode, known.version) == (code, version):
            return index
    added = schema.OperatorCodeT()
    added.builtinCode, added.deprecatedBuiltinCode, added.version = code, code, version
    model.operatorCodes.append(added)
    return len(model.operatorCodes) - 1
