from browsers import browser, driver, visit  # noqa: F401
