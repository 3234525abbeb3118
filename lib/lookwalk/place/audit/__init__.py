"""What can be said of a building without simulating anyone.

`inventory` lists what was understood of it, `entrances` finds its doors to the outside, and
`code_checks` compares its dimensions with an accessibility code.
"""
