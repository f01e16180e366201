import pytest

from lexiscope.engine import push
from lexiscope.scenarios import InputError

PROPELLER = """
    in1 in1  integer_stack_depth integer_stackdepth  char_yank_dup char_yankdup  exec_deep_dup exec_deepdup
    integer_subtract integer_sub  integer_quot integer_div  float_subtract float_sub
    float_from_integer float_frominteger  exec_do_range exec_do*range  exec_do_while exec_do*while
    vector_float_iterate exec_do*vector_float  string_iterate exec_string_iterate
    integer_print print_integer  vector_string_print print_vector_string  exec_print print_exec
    char_is_letter char_isletter  char_all_from_string char_allfromstring  string_substr string_substring
    string_contains string_includes  string_contains_char string_containschar  string_empty_string string_emptystring
    string_indexof_char string_indexofchar  string_occurencesof_char string_occurrencesofchar
    string_replace_first string_replacefirst  string_replace_first_char string_replacefirstchar
    vector_integer_contains vector_integer_contains
"""
PYSHGP = """
    input_0 in1  int_sub integer_sub  bool_is_empty boolean_empty  str_dup_top_n string_dup_items
    float_from_int float_frominteger  char_from_ascii_int char_frominteger  print_int print_integer
    vector_int_iterate exec_do*vector_integer  chars_from_str char_allfromstring  str_head string_take
    str_contains_str string_includes  str_index_of_str string_indexof  str_is_empty_string string_emptystring
    char_from_nth_char string_nth  str_but_last string_butlast  str_append_char string_conjchar
    str_set_nth string_setchar  str_remove_all_char string_removechar  str_replace_all_str string_replace
    str_replace_first_str string_replacefirst  str_replace_all_char string_replacechar
    vector_bool_set_nth vector_boolean_set  vector_str_push_all vector_string_pushall
"""


def pairs(table):
    return list(zip(table.split()[::2], table.split()[1::2], strict=True))


def test_other_systems_names_get_the_instruction_that_does_the_same():
    keywords = [(f":{theirs}", ours) for theirs, ours in pairs(PROPELLER)]
    for theirs, ours in [*keywords, *pairs(PROPELLER), *pairs(PYSHGP), ("integer_ad", "integer_add")]:
        if theirs != ours:
            with pytest.raises(InputError) as refusal:
                push.run(f"({theirs})", [1])
            assert str(refusal.value) == f"line 1: unknown instruction {theirs!r}; did you mean {ours!r}?"
