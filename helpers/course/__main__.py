import sys

from helpers.course.cli import main

sys.exit(main())
