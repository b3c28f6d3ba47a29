"""Files of any kind: where they are kept, reading and writing them safely, and checking what they hold."""
