"""Looking back on a race: its story, its charts, and the files that it can be exported as."""
