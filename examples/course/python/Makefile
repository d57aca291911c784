# Python needs no build, but the grader runs `make` and then ./kelpc.
kelpc:
	chmod +x kelpc.py
	ln -s kelpc.py kelpc
