"""What the settings of params.yaml come to, and which of them do nothing."""
