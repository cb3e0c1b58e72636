import sys

from partitioner.commands import main

sys.exit(main())
