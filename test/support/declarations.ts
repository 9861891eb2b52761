import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true });

function print(node: ts.Declaration): string {
  const printed = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  // The bundler's name for a module says nothing about the API.
  const text = printed.replace(/\b_joan_agents_\w+\./g, "");
  const statement = ts.isVariableDeclaration(node)
    ? `const ${text};`
    : text.replace(/^(export )?(declare )?/, "");
  return statement.replace(/^( {4})+/gm, (indent) => " ".repeat(indent.length / 2));
}

const isTopLevel = (node: ts.Declaration) => ts.isSourceFile(node.parent) || ts.isVariableDeclaration(node);

/** Reads built `.d.ts` files. Returns a function that describes one of them. */
export function readDeclarations(files: string[]) {
  const program = ts.createProgram(files, {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: [],
  });
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  function exportsOf(file: string): { name: string; symbol: ts.Symbol }[] {
    const source = program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing. Run \`npm run build\`.`);
    return checker
      .getExportsOfModule(module)
      .map((symbol) => ({ name: symbol.name, symbol: original(symbol) }))
      .sort((a, b) => a.name.localeCompare(b.name, "en"));
  }

  const exportedAnywhere = new Set(files.flatMap(exportsOf).map(({ symbol }) => symbol));

  /** The declarations of ours that have no public name, but that these symbols' types depend on. */
  function unnamedParts(symbols: ts.Symbol[]): ts.Declaration[] {
    const parts = new Set<ts.Declaration>();
    function visit(node: ts.Node): void {
      ts.forEachChild(node, visit);
      const mentioned = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
      if (!mentioned || exportedAnywhere.has(original(mentioned))) return;
      for (const declaration of original(mentioned).declarations ?? []) {
        if (declaration.getSourceFile().fileName.includes("/node_modules/")) continue;
        if (parts.has(declaration) || ts.isSourceFile(declaration) || !isTopLevel(declaration)) continue;
        parts.add(declaration);
        visit(declaration);
      }
    }
    for (const symbol of symbols) symbol.declarations?.forEach(visit);
    return [...parts];
  }

  return (file: string) => {
    const exported = exportsOf(file);
    const signatures = exported.flatMap(({ name, symbol }) =>
      (symbol.declarations ?? []).map((node) =>
        name === "default"
          ? print(node).replace(/^const \w+: /, "export default ")
          : `export ${print(node).replace(symbol.name, name)}`,
      ),
    );
    const parts = unnamedParts(exported.map(({ symbol }) => symbol))
      .map(print)
      .sort();
    const notExported = parts.length > 0 ? ["// Not exported, but part of the types above:", ...parts] : [];
    return {
      report: `${[...signatures, ...notExported].join("\n\n")}\n`,
      undocumented: exported
        .filter(({ symbol }) => symbol.getDocumentationComment(checker).length === 0)
        .map(({ name }) => name),
    };
  };
}
