"""The two small pages that face the home network when asked to: a phone's camera, and a scoreboard."""
