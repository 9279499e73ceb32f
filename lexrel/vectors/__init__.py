"""The vector table: file formats, encoders and unknown words."""
