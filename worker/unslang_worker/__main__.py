"""`python -m unslang_worker` is the `unslang` command."""

import sys

from unslang_worker.cli.main import main

sys.exit(main())
