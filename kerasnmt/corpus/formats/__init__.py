"""One reader for each kind of file. A reader takes a `File` and a `Request`, and yields units."""
