import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))

from pelicanconf import *

SITEURL = "https://allotment.example"
FEED_ALL_ATOM = "feeds/all.atom.xml"
