"""Members from a spreadsheet, as the nodes that YAML would give, so that no later pass knows of sheets.

    bytes -> delimited or workbook -> rows of text -> table (headings, names) -> cells (values) -> expansion

What a column means depends on the rules, so `vocabulary` first reads which words they use and declare.
"""
