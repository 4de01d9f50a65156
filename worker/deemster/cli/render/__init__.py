"""One module per kind of answer. `title` names it, and `lines` yields its text for people."""
