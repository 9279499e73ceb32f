"""What a dictionary knows, in the compact form that the ready model carries."""
