"""The pages of the view and their components."""
