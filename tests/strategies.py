from hypothesis import strategies as st

from antlab import Trail


@st.composite
def trails(draw):
    width, height = draw(st.integers(1, 12)), draw(st.integers(1, 12))
    cells = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    food = draw(st.lists(cells, max_size=120))
    heading = draw(st.sampled_from(["east", "south", "west", "north"]))
    return Trail(width, height, tuple(food), draw(cells), heading, draw(st.integers(1, 300)))
