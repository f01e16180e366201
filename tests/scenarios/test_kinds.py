import pytest

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.kinds import kind_of


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.csv", "x,y\n1,2\n", "scenario"),
        ("a.csv", "name,input1,output1\na,1,2\n", "scenario"),
        ("a.csv", "id,x,y\n1,1,2\n", "scenario"),
        ("a.csv", "program,x,y\na,1,2\n", "matrix"),
        ("a.csv", "case 0,case 1\n1,2\n", "matrix"),
        ("a.csv", "TC0,TC1,size\n1,2,3\n", "matrix"),
        ("a.tsv", "target\t1\t2\n1\t2\t3\n", "scenario"),
        ("a.out", "TC0 TC1\n1 2\n", "matrix"),
        ("a.conf", '# mine\n[problem]\nname = "gcd"', "scenario"),
        ("a.csv", "5,2\n1,2\n", "matrix"),
        ("a.toml", 'problem.name = "gcd"', "scenario"),
        ("a.toml", 'runs.a.scenario = "median-cohort"\n[[step]]', "lesson"),
        ("a.toml", 'scenario = "median-cohort"\nvary.population = [10, 20]', "study"),
    ],
)
def test_a_file_is_known_by_what_it_holds(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert kind_of(str(tmp_path / name)) == kind


def test_a_study_given_as_a_scenario_points_to_its_command(tmp_path):
    (tmp_path / "a.toml").write_text('replicates = 2\nscenario = "median-cohort"')
    for source in (tmp_path / "a.toml", "simplification"):
        with pytest.raises(InputError, match=r"this is a study.*`lexiscope study`"):
            load(source)
