"""Tables as people save them, and tables that must be refused."""
from cases import reads, refuses

VALUES = "1.5, -2, 3.25, 4, 0.5, 600"
CLEAN = "1.5,-2,3.25\n4,0.5,600\n"
GERMAN = "1,5;-2;3,25\n4;0,5;600\n"
SPACED = CLEAN.replace(",", " ")

for contents in [
    CLEAN, CLEAN.strip(), GERMAN, SPACED,
    CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.replace("\n", "\r\r\n"),
    CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), ("\ufeff" + CLEAN).encode("utf-16-be"),
    CLEAN.replace(",", ";"), CLEAN.replace(",", "\t"), CLEAN.replace(",", "|"),
    CLEAN.replace(",", " , "), CLEAN.replace(",", ",\t"), CLEAN.replace(",", "\u00a0"),
    CLEAN.replace(",", ",\u00a0").encode("cp1252"), CLEAN.replace("-", "\u2212"),
    GERMAN.replace(";", "\t"), GERMAN.replace(";", " "), "sep=;\n" + GERMAN,
    "  1.5   -2  3.25\n  4.0\t0.5   600  \n",
    '"1.5","-2","3.25"\n"4", "0.5" ,"600"\n', '"1,5",-2,"3,25"\n4,"0,5",600\n',
    "+1.5,-2.,325e-2\n004,.5,6E+2\n",
    "\n\n1.5,-2,3.25\n,,\n \n4,0.5,600\n\n", CLEAN.replace("\n", ",\n"),
    ",,,\n,1.5,-2,3.25,,\n,4,0.5,600,,\n",
    "a,b,c\n" + CLEAN, '"a, in ""m""",x2,c\n' + CLEAN, "Größe;b;c\n".encode("cp1252")
    + GERMAN.encode(),
    "Run 3\n\na,b,c\n" + CLEAN, "2024 results,,\n" + CLEAN, "Results, final\n" + GERMAN,
    "Made on,2024-01-05\na,b,c\n" + CLEAN, "Trial number 3\na b c\n" + SPACED, "Run 3\n" + SPACED,
    "Data for 2024\n" + SPACED, "Heights\nin room 3\n" + SPACED,
    "# 2 rows\n1.5 -2 3.25 # the first\n# and\n4 0.5 600\n",
]:
    reads("m.csv", contents, VALUES, "f32 x[2][3]")

reads("m.TXT", SPACED, VALUES)
reads("row.csv", "1.5,-2,3.25,4,0.5,600", VALUES, "f32 x[3][2]")
reads("column.txt", "Run 3\n1.5\n-2\n\n3.25\n4\n0.5\n600\n", VALUES)
reads("special.csv", "inf,-Infinity,NaN,-0,1e-46", "inf, -inf, nan, -0, 0")
reads("special.csv", "inf,-inf,57344", "inf, -inf, 57344", "e5m2 x[]")
reads("whole.csv", "1,2\n3.0,4e2\n-0x10,-2147483648", "1, 2, 3, 400, -16, -2147483648", "i32 x[]")
reads("wide.csv", "18446744073709551615\n9007199254740993.0",
      "18446744073709551615, 9007199254740993", "u64 x[]")
# 2^53 + 1 is halfway between two doubles, so the last of a thousand digits decides.
reads("long.csv", "9007199254740993." + "0" * 1000 + "1", "9007199254740994", "f64 x[]")

# Thousands.
reads("groups.csv", '"1,234.5","2,000",3', "1234.5, 2000, 3")
reads("groups.csv", '"1,234",5.5,3', "1234, 5.5, 3")
reads("groups.csv", "1.234,5;2.000;3 000;4'000", "1234.5, 2000, 3000, 4000")
reads("groups.csv", "1,125;2,250", "1.125, 2.25")
reads("groups.csv", "1.125;2.250", "1.125, 2.25", warning="is read as a decimal point")
refuses("groups.csv", '1,2\n"1,234",5', "row 2: '1,234' is ambiguous")
refuses("groups.csv", "1,234\t5,678", "row 1: '1,234' is ambiguous")
refuses("groups.csv", "2,5;1.234", "row 1: '1.234' is ambiguous")
refuses("groups.csv", "1.000;2.000", "row 1: '1.000' is ambiguous", "i32 x[]")
refuses("mixed.csv", "1.5;2\n3;4,5", "row 2: '4,5' has a decimal comma, but an earlier number")

# One column with decimal commas, or two columns?
reads("pairs.csv", "1,5\n2,25\n", "1, 5, 2, 25", "f32 x[2][2]")
reads("pairs.csv", "1,5\n2,25\n", "1, 5, 2, 25", "i32 x[]")
reads("pairs.csv", "a,b\n1,5\n2,25\n", "1, 5, 2, 25")
reads("pairs.csv", "1, 5\n2, 25\n", "1, 5, 2, 25")
reads("pairs.csv", "1,5\n2,25\n", "1, 5, 2, 25", warning="were read as two columns")
reads("pairs.csv", "1\n2,25\n", "1, 2.25", warning="were read as one column with decimal commas")
refuses("pairs.csv", "1,5\n2,25\n", "hint: row 1 of 'pairs.csv' and those after", "f32 x[2]")
refuses("pairs.csv", "value\n1,5\n2,25\n", "row 2: '1,5' is ambiguous")
refuses("pairs.csv", "1,5\n2,05\n", "row 1: '1,5' is ambiguous")
refuses("pairs.csv", "1,5\n2\n", "hint: if this is one column with decimal commas")
reads("pairs.csv", "1,5;\n2;\n", "1.5, 2")

# One column with spaces between its thousands, or two columns?
reads("spaces.csv", "1 234\n\n2\u00a0000\n", "1, 234, 2, 0", warning="not as one with spaces")
reads("spaces.csv", "1 234\n2 567\n", "1, 234, 2, 567")
reads("spaces.csv", "1 000\n2 0\n", "1, 0, 2, 0")

# Holes.
refuses("hole.csv", "1,2,3\n\n4,,6\n", "hole.csv:3:3: error: row 3: column 2 is empty")
refuses("hole.csv", "1,2,\n4,5,6\n", "row 1: column 3 is empty")
refuses("hole.csv", "1,2,3\n,5,6\n", "row 2: column 1 is empty")
refuses("hole.csv", ",2,3\n", "row 1: column 1 is empty")
refuses("hole.txt", "1\t\t3\n\t5\t6\n", "row 1: column 2 is empty")
refuses("hole.csv", '1\n""\n3\n', "row 2: column 1 is empty")
refuses("hole.csv", "a,b,c\n1,2,\n3,4,\n", "row 2: column 3 has a heading but is empty")
reads("hole.csv", "1\n\n3\n\n", "1, 3", warning="row 2 of 'hole.csv' is blank")
reads("hole.csv", "\n1\n3\n\n", "1, 3")
refuses("ragged.csv", "1,2,3\n4,5\n", "row 2 has 2 values, but row 1 has 3")
refuses("ragged.csv", "1,2\n3,4,5\n", "row 2 has 3 values, but row 1 has 2")
refuses("ragged.csv", "1 2 3\n4 5\n", "row 2 has 2 values, but row 1 has 3")
reads("wrapped.txt", "1 2 3\n4 5\n", "1, 2, 3, 4, 5", warning="row 2 has 2 values, but row 1 has 3")

# Words. One in the first row must not make it pass for headings.
refuses("word.csv", "a,b,c\n1,2,3\n4,ten,6\n", "word.csv:3:3: error: row 3: 'ten' is not a number")
refuses("word.csv", "1,two,3\n4,5,6\n", "row 1: 'two' is not a number")
refuses("word.csv", "a,b,c\none,2,3\n4,5,6\n", "row 2: 'one' is not a number")
refuses("word.txt", "value\nabout 1\n2\n", "row 2: 'about' is not a number")
refuses("word.txt", "value\n\uff11\n2\n", "row 2: '\uff11' is not a number")
refuses("word.txt", "one 2 3\n4 5 6\n", "row 1: 'one' is not a number")
refuses("word.txt", "1O\n2\n3\n", "row 1: '1O' is not a number")
refuses("word.txt", "value\nN/A\n2\n", "row 2: 'N/A' is not a number")
refuses("word.txt", "1\n#N/A\n2\n", "row 2: '#N/A' is not a number")
refuses("word.csv", "1,2\n3,4\nTotal,6\n", "row 3: 'Total' is not a number")
refuses("word.csv", "name,mark\nAda,1\nBob,2\n", "row 2: 'Ada' is not a number")
refuses("word.csv", "1,2\n50%,$3\n", "row 2: '50%' is not a number")
refuses("word.csv", '1,2\n"3,4\n', "row 2: '\"3' is not a number")
refuses("word.csv", "1,2\n3,\x1b[2J\n", r"row 2: '\x1b[2J' is not a number")
refuses("index.csv", ",a,b\n0,1.5,2\n1,3,4\n", "row 2: '0' is in a column with no heading")

# Values that the type cannot hold.
refuses("range.csv", "1\n2.5\n", "row 2: '2.5' is not a whole number", "i32 x[]")
refuses("range.csv", "9007199254740992.5", "is not a whole number", "i64 x[]")
refuses("range.csv", "255\n256\n", "row 2: '256' does not fit in u8", "u8 x[]")
refuses("range.csv", "-128\n128\n", "row 2: '128' does not fit in i8", "i8 x[]")
refuses("range.csv", "-0\n-1\n", "row 2: '-1' does not fit in u32", "u32 x[]")
refuses("range.csv", "18446744073709551616", "does not fit in u64", "u64 x[]")
refuses("range.csv", "nan", "'nan' does not fit in i32", "i32 x[]")
refuses("range.csv", "3e38\n4e38", "row 2: '4e38' does not fit in f32")
refuses("range.csv", "1e999999999999", "does not fit in f64", "f64 x[]")
refuses("range.csv", "460\n470", "row 2: '470' does not fit in e4m3", "e4m3 x[]")
refuses("range.csv", "inf", "does not fit in e4m3", "e4m3 x[]")

refuses("empty.csv", "", "the file holds no numbers")
refuses("empty.csv", "a,b\n", "the file holds no numbers")
refuses("binary.csv", b"PK\3\4\0\0", "this is a binary file")
refuses("size.csv", CLEAN, "'size.csv' holds 6 values, but 'x' has 7 elements", "f32 x[7]")
refuses("size.csv", CLEAN, "has the shape [2][3], but 'x' has the shape [3][2]", "f32 x[3][2]")
refuses("sheet.xlsx", CLEAN, "cannot tell the format of 'sheet.xlsx'")
