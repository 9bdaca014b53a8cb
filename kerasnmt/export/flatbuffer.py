"""Rewrites of a converted .tflite file that make it smaller and faster.

The converter's own int8 stores a tied embedding twice, and uses a scale for each row, which
runtimes before 2.17 refuse. A shortlist's rows are widened before they are multiplied: an int8
BATCH_MATMUL on gathered rows is faster, but LiteRT 2.4 gives wrong values and 1.2 to 2.1 refuse it.
"""

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Op, Type = schema.BuiltinOperator, schema.TensorType

_NUMBERS = (Type.FLOAT32, Type.FLOAT16, Type.INT32)
_LARGE = 4096  # bytes; smaller constants are left as they are
# The versions that these ops need for int8 inputs. Runtime 2.14 has them all.
_INT8_VERSIONS = {Op.FULLY_CONNECTED: 9, Op.GATHER: 2, Op.DEQUANTIZE: 2}


def compact(converted: bytes, int8: bool) -> bytes:
    model = schema.ModelT.InitFromPackedBuf(converted, 0)
    for graph in model.subgraphs:
        _fill_zeros(model, graph)
        if int8:
            _quantize(model, graph)
    _drop_names(model)
    _share_buffers(model)
    builder = flatbuffers.Builder(len(converted))
    # Readers that map the file want each buffer aligned; the generated packer does not see to it.
    model.buffers = [_AlignedBuffer(buffer.data) for buffer in model.buffers]
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


class _AlignedBuffer(schema.BufferT):
    def __init__(self, data: np.ndarray | None) -> None:
        super().__init__()
        self.data = data

    def Pack(self, builder: flatbuffers.Builder) -> int:
        if self.data is not None:
            builder.Prep(16, len(self.data))
        return super().Pack(builder)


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
        scale = float(np.abs(weights).max()) / 127
        tensor.type = Type.INT8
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
