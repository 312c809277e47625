"""Files on their way into a project: received, previewed, and analysed on a thread of their own."""

import logging
import re
import shutil
import threading
from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Literal

from aspectra.app.folder import PRIVATE
from aspectra.app.library import Library
from aspectra.app.preview import Preview, preview_of
from aspectra.app.progress import Progress
from aspectra.app.project import Change, Project
from aspectra.app.settings import Choices, Export
from aspectra.app.theme_list import Replacement
from aspectra.app.vectors import Vectors
from aspectra.errors import AspectraError
from aspectra.fingerprint import digest
from aspectra.formats.results.result_table import encodable
from aspectra.insights.sides import NothingToCompare
from aspectra.jobs.analyze import analyze_file
from aspectra.records import Result
from aspectra.report.summary import title_of
from aspectra.themes import Sample, Themes, phrase_of, themes_of
from aspectra.wording import counted

logger = logging.getLogger(__name__)

MOST_BYTES = 200_000_000
MOST_FILES = 200
Stage = Literal["preview", "starting", "waiting", "analysing", "theming", "done"]
_EMBEDDED_AT_ONCE = 256
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_OTHER_MODEL = (
    "Earlier exports were analysed with another model, which may itself show as a change. "
    "For a fair comparison, start a project from all the exports, and copy themes.yaml into its folder."
)
# Analyses take turns in the order of their start, since each uses every core.
_QUEUE: list["Upload"] = []


class _Cancelled(Exception):
    pass


class Upload:
    """``project`` is where the files go. Without one, they start a project."""

    def __init__(self, folder: Path, library: Library, project: Project | None, model: Path | None) -> None:
        self.folder, self.project, self._library, self._model = folder, project, library, model
        self._model_digest = digest([library.model.manifest])
        self.paths: list[Path] = []
        self.bytes = 0
        self.name = ""
        self.choices = Choices()
        self.stage: Stage = "preview"
        self.failure: AspectraError | None = None
        self.progress = Progress([])
        self.outcome = ""
        self._places = 0
        self._cancelled, self._lock = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None
        if project:
            with project.opened() as state:
                self.name = state.settings.name
                self.choices = state.settings.choices.model_copy(update={"since": None, "compare": None, "sheet": None})
        folder.mkdir(PRIVATE)

    def place_for(self, name: str) -> Path:
        """Each file has a folder of its own, and keeps only the last part of its name."""
        if self.stage != "preview" or self._places >= MOST_FILES:
            raise AspectraError(f"At most {MOST_FILES} files can be added at once.", "Put them in a zip.")
        self._places += 1
        (folder := self.folder / str(self._places)).mkdir()
        last = _UNFIT_FOR_A_NAME.sub("_", re.split(r"[/\\]", encodable(name))[-1]).strip(". ")
        return folder / (last.encode()[-200:].decode(errors="ignore") or "reviews")

    def receive(self, size: int) -> None:
        self.bytes += size
        if self.bytes > MOST_BYTES:
            raise AspectraError(
                f"The files are larger than the limit of {MOST_BYTES // 1_000_000} MB.",
                "Add them in parts, or use `aspectra analyze`, which takes any size.",
            )

    def preview(self) -> Preview:
        with self.project.opened() if self.project else nullcontext() as state:
            preview = preview_of(self.paths, self.choices, state)
        other = state and {export.model for export in state.settings.exports} - {None, self._model_digest}
        return replace(preview, notices=[*preview.notices, _OTHER_MODEL]) if other else preview

    def without_folder(self, message: str) -> str:
        """Messages name a file by its path, and the user knows only its name."""
        return re.sub(rf"{re.escape(str(self.folder))}[/\\]\d+[/\\]", "", message)

    def start(self, name: str, choices: Choices) -> None:
        with self._lock:
            if self.stage == "preview":  # a second click starts nothing
                self.name, self.choices, self.stage, self.failure = name, choices, "starting", None
                self.progress = Progress([])
                self._cancelled.clear()
                _QUEUE.append(self)
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        """Returns when the analysis has stopped, or has been saved because it was too late for that."""
        self._cancelled.set()
        if self._thread:
            self._thread.join()

    def discard(self) -> None:
        self.cancel()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _run(self) -> None:
        try:
            try:
                while _QUEUE[0] is not self:
                    self.stage = "waiting"
                    self._cancelled.wait(0.1)
                    self._check()
                self._add(self.preview())
            finally:
                _QUEUE.remove(self)
        except _Cancelled:
            pass
        except AspectraError as error:
            self.failure = error
        except Exception as error:
            logger.exception("The analysis failed.")
            self.failure = AspectraError(f"The analysis failed ({error}).", "The terminal has the details.")
        else:
            shutil.rmtree(self.folder, ignore_errors=True)
            self.stage = "done"
            return
        self.stage = "preview"

    def _add(self, preview: Preview) -> None:
        if not preview.new:
            raise AspectraError("These files hold no new review.", "Choose another export.")
        vectors = Vectors(self._library.model)
        analysed = zip(self._analyse(preview, vectors), preview.new, strict=True)
        results = [
            replace(result, row=row, columns=review.columns)
            for row, (result, review) in enumerate(analysed, start=preview.last_row + 1)
        ]
        self.stage = "theming"
        notices = tuple(map(self.without_folder, preview.notices))
        export = Export(
            files=preview.files, added=date.today(), reviews=len(results), model=self._model_digest, notices=notices
        )
        self.outcome = f"Added {counted(len(results), 'review')} from {title_of(self.paths)}"
        change = Change(self.outcome, results=results, choices=preview.choices, export=export)
        if not self.project:
            change = replace(change, themes=self._new_themes(results, vectors, Themes()))
            self.project = self._library.create(self.name, change, vectors)
            return
        # The project stays locked from here on, so that no edit comes between finding the themes and saving them.
        with self.project.opened() as state:
            if state.results.last_row != preview.last_row:
                raise AspectraError("The project's reviews changed during the analysis.", "Start it again.")
            state.vectors.update(vectors)
            every = [*state.results.by_row.values(), *results]
            change = replace(change, themes=self._new_themes(every, state.vectors, state.theme_list.themes))
            if found := sum(not theme.ignore for _, theme in change.themes if theme):
                self.outcome += f", with {counted(found, 'new theme')}"
            try:
                self.project.apply(change)
            except NothingToCompare:  # as when every new review is in another language
                choices = preview.choices.model_copy(update={"since": None, "compare": None})
                self.project.apply(replace(change, choices=choices))

    def _new_themes(self, results: list[Result], vectors: Vectors, known: Themes) -> list[Replacement]:
        sample = Sample()
        for result in results:
            sample.add(result)
        found = themes_of(sample.counts(), vectors, known, sample.language, self._library.model.threads)
        self._check()
        return [(None, theme) for theme in list(found)[len(known) :]]

    def _analyse(self, preview: Preview, vectors: Vectors) -> list[Result]:
        """Statements are embedded as they come, so that the time left includes that."""
        results: list[Result] = []
        waiting: list[str] = []

        def receive(result: Result) -> None:
            self._check()
            results.append(result)
            waiting.extend(phrase[0] for phrase in map(phrase_of, result.opinions) if phrase)
            if len(waiting) >= _EMBEDDED_AT_ONCE or len(results) == len(preview.new):
                vectors(waiting)
                waiting.clear()
            self.progress.advance()

        self.stage, self.progress = "analysing", Progress([review.text for review in preview.new])
        analyze_file(
            self.paths,
            text_columns=self.choices.text_columns,
            sheet=self.choices.sheet,
            encoding=self.choices.encoding,
            model=self._model,
            threads=self._library.model.threads,
            rows=[review.row for review in preview.new],
            on_result=receive,
        )
        return results

    def _check(self) -> None:
        if self._cancelled.is_set():
            raise _Cancelled
