"""How large a table, a run or a model may be. Larger data is trained by xgboost and opened as a model."""

from xgb_core.support.errors import InputError

MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 400 * 2**20  # of a workbook or a saved run
MAX_ROWS = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000  # after each text column has become one indicator per value
MAX_FEATURES = 200_000  # the most that those limits allow: 100 rows of text that never repeats
MAX_CATEGORIES = 5_000  # in one column that is trained on with enable_categorical
MAX_CLASSES = 100
MAX_ROUNDS = 10_000
MAX_DEPTH = 64
MAX_MARGINS = 10**9  # a trace keeps one for each row, output and round: 4 GB of float32
MAX_MODEL_NODES = 1_000_000  # in another library's model
MAX_MODEL_CATEGORIES = 1_000_000  # in all the features of such a model
MAX_REPLAYED_MARGINS = 100_000_000  # rows × trees of such a model, when it is replayed on a table
MAX_FIT_BYTES = 600 * 2**20  # of the rounds of one fit in the app
MAX_HANDED_IN_FILES = 5_000  # that are marked at once
MAX_LINK_CELLS = 2_000  # of a table that a link holds
MAX_LINK_CHARACTERS = 6_000  # of that table, packed; proxies commonly refuse an address past 8,000
MAX_LINK_BYTES = 200_000  # of that table, unpacked
MAX_STORED_BYTES = 20 * 2**20  # of a visitor's work in their browser; Streamlit takes 25 MB in one message


def check_size(rows: int, columns: int) -> None:
    """Refuse a matrix of this shape if it is past a limit. Call it before spending the memory."""
    if rows > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("too_many_columns", columns=columns, limit=MAX_COLUMNS)
    check_cells(rows, columns)


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError("too_many_cells", rows=rows, columns=columns, limit=MAX_CELLS)
