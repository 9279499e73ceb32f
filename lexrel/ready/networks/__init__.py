"""The ready model's two neural networks, which onnxruntime runs on the CPU."""
