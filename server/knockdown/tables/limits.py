"""What tables may take of a service's disk and memory."""

MIB = 1024 * 1024

MAX_TABLES = 1_000
MAX_TABLE_BYTES = 32 * MIB  # some 20,000 moves
MAX_STORE_BYTES = 4096 * MIB
MAX_FIGHT_BYTES = 2 * MIB  # all the sheets, which every view of the GM's carries
MAX_KEYS = 50  # players' keys at one table
MAX_BROUGHT = 10  # a player who has this many fighters may bring no more
MAX_WATCHED = 1_000  # by one connection
MAX_WAITING_MOVES = 100  # at one table
MAX_UPLOADS = 3  # unfinished, at once
MAX_PARTS = 4_096  # of one upload

RECENT_ENTRIES = 10  # in each view
OLDER_ENTRIES = 50  # in a view with `before`

IDLE_SECONDS = 300.0  # until a table that nobody watches leaves memory, or an unfinished upload is dropped
SWEEP_SECONDS = 5.0  # between looks for idle tables, and for those deleted from the command line
