"""What the model families share: the interface, the registry, storage and the training loop."""
