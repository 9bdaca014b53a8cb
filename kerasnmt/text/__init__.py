"""The rules for text around the model, which Python, Java and JavaScript run alike."""
