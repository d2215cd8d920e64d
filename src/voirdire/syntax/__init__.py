"""Programs as their compilers read them: tokens, trees and names. Broken programs too.

Each language reports facts through a `Grammar`; the code that acts on them is shared.
"""
