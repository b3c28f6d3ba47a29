from tests.editions.conftest import tiny  # noqa: F401  (a fixture)
