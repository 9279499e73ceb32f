"""The settings of the parasiamese family, and its gradients worked out by hand."""
