"""The referee, leagues, rankings, storage and API. Each feature has a folder."""
