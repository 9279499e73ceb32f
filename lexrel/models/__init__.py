"""Model families, behind one interface and a registry."""
