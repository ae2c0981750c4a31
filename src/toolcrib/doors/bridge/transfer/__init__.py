"""The other end of the chunk routes: `toolcrib push` and `toolcrib pull`."""
