// The leak is made in the other file.
tie(Node())
