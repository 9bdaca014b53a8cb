"""Translates over gRPC: python grpc_client.py HOST:PORT SENTENCE...

Needs `pip install tensorflow-serving-api`.
"""

import sys

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc


def build_request(sentences: list[str]) -> predict_pb2.PredictRequest:
    request = predict_pb2.PredictRequest()
    request.model_spec.name = "translator"
    request.inputs["text"].CopyFrom(tf.make_tensor_proto(sentences, tf.string))
    return request


def read_response(response: predict_pb2.PredictResponse) -> list[tuple[str, int]]:
    """Each translation with its status."""
    texts, statuses = (tf.make_ndarray(response.outputs[key]) for key in ("translation", "status"))
    return [(text.decode(), int(status)) for text, status in zip(texts, statuses, strict=True)]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with grpc.insecure_channel(sys.argv[1]) as channel:
        service = prediction_service_pb2_grpc.PredictionServiceStub(channel)
        response = service.Predict(build_request(sys.argv[2:]), timeout=10)
    for text, status in read_response(response):
        print(status, text, sep="\t")
