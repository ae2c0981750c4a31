"""Plain text: decoding, measuring, ranking and wording. Nothing here touches a file or a socket."""
