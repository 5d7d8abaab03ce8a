pytest_plugins = ["tests.speeds", "tests.lessons.one_run", "tests.writers_folder"]
