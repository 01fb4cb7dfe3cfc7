"""The Conditions tab: the chosen outcome, and the others as one family."""

from collections.abc import Iterator

import pandas as pd

from analysis import comparison
from studyapp.analyses.compare import charts
from studyapp.analyses.compare.methods import model_sentences
from studyapp.analyses.compare.summary import CompareResult, CompareResults, error_df
from studyapp.dashboards.blocks import Block, Column, Link, Note, Table, Tone
from studyapp.dashboards.pages import ResultsPage
from studyapp.dashboards.wording import count, fixed, listed, measure, p_is, percent, probability, whole

ALPHA = 0.05
UNITS = {"participant_id": "Participants", "stimulus_id": "Stimuli", "residual": "Residual"}


def term_titles(result: CompareResult) -> dict[str, str]:
    """Name each term and covariate in words."""
    titles = result["titles"]
    terms = comparison.terms_of(result["settings"]["factors"])
    return titles | {":".join(term): " × ".join(titles[name] for name in term) for term in terms}


def df_text(df: float | None) -> str:
    return "∞" if df is not None and df > 100_000 else fixed(df, 1)


def verdict(result: CompareResult) -> str:
    """Return the chosen outcome's sentences, with its corrected p-values if it is one of the family."""
    titles = term_titles(result)
    corrected = [f"{titles[test['term']]} {p_is(test['q'], 'q')}" for test in result["tests"] if test["q"] is not None]
    if not corrected:
        return result["verdict"]
    return f"{result['verdict']} This is not the primary outcome; corrected with the others, {listed(corrected, 15)}."


def _verdict_note(result: CompareResult, link: Link | None = None) -> Note:
    tests = [test for test in result["tests"] if test["term"] not in result["covariates"]]
    found = any((test["p"] if test["q"] is None else test["q"]) < ALPHA for test in tests)  # type: ignore[operator]
    tone: Tone = "good" if found else "plain" if tests else "warn"
    return Note(f"{'Effects on' if tests else 'No test of'} {result['title']}", verdict(result), tone, link)


def _means_charts(results: CompareResults) -> Iterator[Block]:
    if results.summary["tests"]:
        for factor in results.summary["factors"]:
            yield charts.means_chart(results.summary, factor, results.tables["points"])


def _overview(results: CompareResults) -> Iterator[Block]:
    yield _verdict_note(results.summary, ("See the tests", "dashboards:conditions"))
    yield from _means_charts(results)


def _conditions(results: CompareResults) -> Iterator[Block]:
    result = results.summary
    yield _verdict_note(result)
    yield from _means_charts(results)
    if result["tests"]:
        if len(result["factors"]) > 1:
            yield charts.cells_chart(result)
        yield _tests_table(result)
        yield _contrasts_table(result)
        yield Note(
            "The model",
            f"{result['formula']}. {model_sentences(result)}",
            link=("R script and its data", "dashboards:r_script"),
        )
        yield _variances_table(result)
    yield _attrition_table(result, results.tables["attrition"])


def _tests_table(result: CompareResult) -> Table:
    table = pd.DataFrame(result["tests"]).assign(error_df=[error_df(test) for test in result["tests"]])
    table = table.assign(title=table["term"].map(term_titles(result)), found=table["q"].fillna(table["p"]) < ALPHA)
    columns = {"title": Column("Term"), "F": Column("F", fixed), "df1": Column("df", whole)}
    if table["error_df"].isna().all():
        table["chi_square"] = table["F"] * table["df1"]
        columns = {"title": Column("Term"), "chi_square": Column("χ²", fixed), "df1": Column("df", whole)}
    else:
        columns["error_df"] = Column("Error df", df_text)
    columns["p"] = Column("p", probability)
    if table["q"].notna().any():
        columns["q"] = Column("q", probability)
    kind = "Wald tests" if result["binary"] else "F tests"
    sample = f"{count(result['trials'], 'observation')} of {count(result['participants'], 'participant')}"
    sentence = f"Type III {kind} on {sample}."
    return Table("tests", "Tests", sentence, table, columns=columns, strong="found")


def _contrasts_table(result: CompareResult) -> Table:
    table = pd.DataFrame(result["contrasts"])
    table = table.assign(title=table["factor"].map(result["titles"]), pair=table["first"] + " − " + table["second"])
    columns = {
        "title": Column("Factor"),
        "pair": Column("Contrast"),
        "estimate": Column("Difference", measure),
        "low": Column("95% from", measure),
        "high": Column("to", measure),
        "ratio": Column("Odds ratio" if result["binary"] else "Ratio", lambda ratio: fixed(ratio, 3)),
        "d": Column("d", fixed),
        "p": Column("p", probability),
        "p_holm": Column("Holm’s p", probability),
    }
    if not (result["log"] or result["binary"]):
        del columns["ratio"]
    scale = "log odds" if result["binary"] else "the outcome’s logarithm" if result["log"] else "the outcome’s units"
    sentence = (
        f"Differences in {scale}, averaged over any other factors. d is the difference in SDs of one trial, and Holm’s "
        "p allows for the factor’s other pairs."
    )
    return Table("contrasts", "Contrasts", sentence, table, columns=columns)


def _variances_table(result: CompareResult) -> Table:
    table, titles = pd.DataFrame(result["variances"]), term_titles(result)
    slopes = table["term"].map(lambda term: f", in the effect of {titles[term]}" if term else "")
    table = table.assign(source=table["unit"].map(UNITS) + slopes, share=table["variance"] / table["variance"].sum())
    columns = {"source": Column("Source"), "variance": Column("Variance", measure), "share": Column("Share", percent)}
    sentence = "What each random term adds to the variance of one trial, on the model’s scale. A variance may be zero."
    return Table("variances", "Variances", sentence, table, columns=columns)


def _attrition_table(result: CompareResult, table: pd.DataFrame) -> Table:
    names = (table["factor"].map(result["titles"]) + ": " + table["level"]).fillna("Everyone")
    columns = {
        "condition": Column("Condition"),
        "started": Column("Started", whole),
        "under_way": Column("Under way", whole),
        "dropped_out": Column("Dropped out", whole),
        "screened_out": Column("Screened out", whole),
        "excluded": Column("Excluded", whole),
        "kept": Column("Usable", whole),
    }
    sentence = (
        "Everyone who was assigned to a level, or reached a task at it. Within participants, a drop-out counts against "
        "the task at which they left. Places are refilled, so unequal "
        "drop-out shows only here, and it can bias a comparison between groups."
    )
    title = "Starts, drop-outs and exclusions"
    return Table("attrition", title, sentence, table.assign(condition=names), columns=columns)


def _other_outcomes(results: CompareResults) -> Iterator[Block]:
    result = results.summary
    if "family" in results.tables:
        yield from _family(result, results.tables["family"])
    else:
        yield Note("No other outcome was tested", "The study has no other answer or measure that could be compared.")
    if result["others"]:
        tested_first = sorted([result, *result["others"]], key=lambda each: not each["tests"])
        table = pd.DataFrame(tested_first, columns=["outcome", "title", "formula", "verdict"])
        sentence = "The p-values here are not corrected. To see one in full, start a new run with it as the outcome."
        columns = {"title": Column("Outcome"), "verdict": Column("Result")}
        yield Table("results", "Each outcome in words", sentence, table, columns=columns, limit=300)


def _family(result: CompareResult, family: pd.DataFrame) -> Iterator[Block]:
    titles = {each["outcome"]: each["title"] for each in (result, *result["others"])}
    terms = term_titles(result)
    family = family.assign(
        error_df=family.get("error_df", family["df2"]),
        title=family["outcome"].map(titles),
        term_title=family["term"].map(terms),
        found=family["q"] < ALPHA,
    )
    alone = titles.get(result["stands_alone"], result["stands_alone"])
    yield Note(
        f"{family['found'].sum():,} of {count(len(family), 'test')} found an effect",
        f"All outcomes but {alone} are one family: {count(family['outcome'].nunique(), 'outcome')}. A test counts "
        "as a finding at q < 0.05 (Benjamini-Hochberg), so about 5% of the findings at most are expected to be false.",
    )
    for number, factor in enumerate(result["settings"]["factors"], 1):
        if len(rows := family[family["term"] == factor]):
            yield charts.effects_chart(rows, f"effects-{number}", terms[factor])
    columns = {
        "title": Column("Outcome"),
        "term_title": Column("Term"),
        "F": Column("F", fixed),
        "df1": Column("df", whole),
        "error_df": Column("Error df", df_text),
        "p": Column("p", probability),
        "q": Column("q", probability),
        "contrast": Column("Largest contrast"),
        "d": Column("d", fixed),
    }
    sentence = "From the smallest p. Where a binary outcome’s test has no error df, F is Wald’s χ² over its df."
    ordered = family.sort_values("p", kind="stable")
    yield Table("family", "All tests", sentence, ordered, columns=columns, strong="found", limit=300)


OVERVIEW = ResultsPage("compare-overview", "Comparison of conditions", ["points"], _overview)
CONDITIONS = ResultsPage("conditions", "Conditions", ["points", "attrition"], _conditions, tab="Conditions")
OTHER_OUTCOMES = ResultsPage("outcomes", "Other outcomes", ["family"], _other_outcomes, tab="Conditions")
