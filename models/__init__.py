"""The ONNX models and their loader."""
