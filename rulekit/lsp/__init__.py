"""The language server. Only `server` knows the protocol; the rest works on texts and offsets."""
