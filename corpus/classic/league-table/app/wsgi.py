import os
from pathlib import Path

from touchline.league import League
from touchline.web import Site

application = Site(League(Path(os.environ["DATA_DIR"], "season.sqlite"))).assemble()
