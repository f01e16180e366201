"""The keys of a scenario, as frozen models. The docs' key table and the app's form are made from them."""
