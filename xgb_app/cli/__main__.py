import sys

from xgb_app.cli import main

sys.exit(main())
