"""The languages that can be outlined: their files, their grammar, and what counts as a symbol."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: str
    grammar: str
    """What follows `tree_sitter_` in the name of the function that gives the parser."""
    nodes: str
    """Types of node that are always symbols."""
    patterns: tuple[str, ...] = ()
    """Queries for nodes that are symbols only in some places or shapes."""

    @property
    def query(self) -> str:
        return "\n".join([*(f"({node}) @symbol" for node in self.nodes.split()), *self.patterns])


_FUNCTION = "[(arrow_function) (function_expression) (generator_function) (class)]"
_SCRIPT_NODES = """
    function_declaration generator_function_declaration class_declaration method_definition
"""
_SCRIPT_PATTERNS = (
    f"(variable_declarator value: {_FUNCTION}) @symbol",
    f"(assignment_expression right: {_FUNCTION}) @symbol",
    f"(pair value: {_FUNCTION}) @symbol",
    f"(export_statement value: {_FUNCTION}) @symbol",
    "(export_statement (lexical_declaration (variable_declarator) @symbol))",
)
_TYPESCRIPT_NODES = f"""{_SCRIPT_NODES}
    abstract_class_declaration abstract_method_signature interface_declaration method_signature
    type_alias_declaration enum_declaration internal_module function_signature
"""
_TYPESCRIPT_PATTERNS = (*_SCRIPT_PATTERNS, f"(public_field_definition value: {_FUNCTION}) @symbol")

_PROTOTYPE = "declarator: [(function_declarator) (_ (function_declarator))]"
_C_NODES = "function_definition type_definition preproc_function_def"
_C_PATTERNS = (
    "([(struct_specifier name: (_) body: (_)) (union_specifier name: (_) body: (_))]) @symbol",
    "(enum_specifier name: (_) body: (_)) @symbol",
)

LANGUAGES = (
    Language("Python", ".py .pyi .pyw", "python.language", "function_definition class_definition"),
    Language(
        "JavaScript",
        ".js .jsx .mjs .cjs",
        "javascript.language",
        _SCRIPT_NODES,
        (*_SCRIPT_PATTERNS, f"(field_definition value: {_FUNCTION}) @symbol"),
    ),
    Language(
        "TypeScript",
        ".ts .mts .cts",
        "typescript.language_typescript",
        _TYPESCRIPT_NODES,
        _TYPESCRIPT_PATTERNS,
    ),
    Language(
        "TypeScript", ".tsx", "typescript.language_tsx", _TYPESCRIPT_NODES, _TYPESCRIPT_PATTERNS
    ),
    Language(
        "Go",
        ".go",
        "go.language",
        "function_declaration method_declaration type_spec type_alias method_elem",
    ),
    Language(
        "Rust",
        ".rs",
        "rust.language",
        """function_item function_signature_item struct_item enum_item union_item trait_item
        impl_item mod_item type_item macro_definition""",
    ),
    Language(
        "Java",
        ".java",
        "java.language",
        """class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration method_declaration constructor_declaration""",
    ),
    Language(
        "Kotlin",
        ".kt .kts",
        "kotlin.language",
        "class_declaration object_declaration companion_object function_declaration type_alias",
    ),
    Language(
        "Swift",
        ".swift",
        "swift.language",
        """class_declaration protocol_declaration function_declaration init_declaration
        protocol_function_declaration typealias_declaration""",
    ),
    Language(
        "C", ".c", "c.language", _C_NODES, (*_C_PATTERNS, f"(declaration {_PROTOTYPE}) @prototype")
    ),
    Language(
        "C++",
        ".cpp .cc .cxx .hpp .hh .hxx .h",
        "cpp.language",
        f"{_C_NODES} namespace_definition alias_declaration",
        (
            *_C_PATTERNS,
            "(class_specifier body: (_)) @symbol",
            f"([(declaration {_PROTOTYPE}) (field_declaration {_PROTOTYPE})]) @prototype",
        ),
    ),
    Language(
        "C#",
        ".cs",
        "c_sharp.language",
        """namespace_declaration class_declaration struct_declaration interface_declaration
        enum_declaration record_declaration method_declaration constructor_declaration
        property_declaration delegate_declaration local_function_statement""",
    ),
    Language("Ruby", ".rb .rake", "ruby.language", "module class method singleton_method"),
    Language(
        "PHP",
        ".php",
        "php.language_php",
        """class_declaration interface_declaration trait_declaration enum_declaration
        function_definition method_declaration""",
    ),
    Language("Shell", ".sh .bash", "bash.language", "function_definition"),
    Language(
        "Markdown",
        ".md .markdown",
        "markdown.language",
        "setext_heading",
        ("(section . (atx_heading)) @symbol",),
    ),
    Language(
        "JSON",
        ".json",
        "json.language",
        "",
        (
            "(document (object (pair) @symbol))",
            "(document (object (pair value: (object (pair) @symbol))))",
        ),
    ),
)
NOT_CODE = ("Markdown", "JSON")
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
_BY_INTERPRETER = {"python": ".py", "node": ".js", "ruby": ".rb", "php": ".php", "sh": ".sh"}


def language_of(path: Path) -> Language | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def language_of_script(text: str) -> Language | None:
    """For a file whose first line names its interpreter."""
    line = text[:200].partition("\n")[0] if text.startswith("#!") else ""
    return next((_BY_SUFFIX[end] for word, end in _BY_INTERPRETER.items() if word in line), None)
