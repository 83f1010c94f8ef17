import pytest

from world_model.errors import InputError
from world_model.tables import read_table


def rows(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(encoding))
    return [(row.text("name"), row.number("x")) for row in read_table(path, ("name", "x"))]


@pytest.mark.parametrize(
    "text",
    [
        "name,x\nred,1.5\n",
        "\ufeffName;X\r\nred;1,5\r\n",
        "My session\n\nx\tname\tnote\n1.5\tred\thello\n\t\t\n",
        ' name , x \n\n"red", 1.5,\n,\nname,x\n',
    ],
)
def test_tables_read_alike_however_they_were_saved(tmp_path, text):
    assert rows(tmp_path, text) == [("red", 1.5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,y\nred,1\n", "no column x"),
        ("", "no column name, x"),
        ("name,x,x\nred,1,2\n", "two columns called x"),
        ("name,x\nred,1,5\n", "line 2: it has 3 cells"),
        ("title\nname,x\nred,1\nblue,inf\n", "line 4: x is 'inf'"),
        ("name,x\nred\n", "line 2: x is empty"),
    ],
)
def test_a_bad_table_names_its_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"table\.csv.*{cause}"):
        rows(tmp_path, text)


def test_another_encoding_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        rows(tmp_path, "name,x\nred,1\n", "utf-16")
