"""One palette in many forms, and writers of the binary ones."""

import io
import struct

import numpy as np
from PIL import Image

BAY = ("#102a43", "#f0b429", "#d64545", "#3ebd93")

TEXTS = {
    "css": """@import url(//example.org/a.css); /* once #000000 */
:root { --ink: #102a43; --sun: rgb(240, 180, 41); --gap: 0 4px; --font: "Tan", serif }
#bad, #fade > a:hover, #facade
{ color: #D64545 !important; border: 1px solid #cccccc; z-index: 100000; font-family: Indigo }
@media (min-width: 40em) { a { fill:
   #3ebd93; box-shadow: 0 0 2px rgba(0, 0, 0, .2); background: hsl(var(--ink)) } }
""",
    "minified css": "a{color:#102a43}#add{color:#f0b429;top:0}.b{--c:#d64545;--d:#3ebd93}",
    "bare channels": """@layer base { :root {
  --ink: 209.4 61.4% 16.3%; --radius: 0.5rem; --sun: 240 180 41;
  --clay: 0deg, 63.9%, 55.5%; --sea-rgb: 62, 189, 147; --ease: cubic-bezier(0.4, 0, 0.2, 1);
} }""",
    "restated": """--ink: #102a43ff; --sun: #f0b429ff; --clay: #d64545ff; --sea: #3ebd93ff;
--ink-hsl: 209 61% 16%; --sun: hsla(42, 87%, 55%, 1); --sea-oklch: 0.72 0.126 167.5;
$clay: hsla(0, 64%, 55%, 1);
$sea: rgba(62, 189, 147, 1);
$blend: linear-gradient(0deg, #102a43ff, #f0b429ff);""",
    "sass map": """$ink: #102a43 !default; // not #000000
$all: ("sun": #f0b429, red: #d64545, sea: #3ebd93);
$names: ($ink: "navy");
$link: map-get($all, "red");""",
    "sass list": "$ink: #102a43\n$all: $ink, #f0b429,\n  #d64545 #3ebd93\n",
    "less": "@all: #102a43, #f0b429, #d64545, #3ebd93;\n@first: extract(@all, 1);",
    "stylus": "blue = #102a43\nlink = blue\nrest = {\n  '0': #f0b429,\n  '1': #d64545\n}\n"
    "sea = #3ebd93",
    "json with comments": '{\n\t// was "#111111"\n\t"ink": "#102a43", /* "#222222" */\n'
    '\t"rest": ["#f0b429", "#d64545", "#3ebd93",],\n}',
    "json records": """{"name": "Teal", "colors": [
{"name": "Navy", "order": 100000, "hex": "102a43", "rgb": [16, 42, 67], "hsl": [209, 61, 16]},
{"name": "Gold", "hsl": {"h": 42, "s": 0.87, "l": 0.55}, "rgb": {"r": 240, "g": 180, "b": 41}},
{"colour": "Red", "value": "#d64545", "description": "Unlike #ff0000", "id": "abc123"},
{"family": "Green", "cmyk": [67, 0, 22, 26], "hexCode": "#3ebd93"}]}""",
    "json object": '{"Navy":"102a43","Gold":"f0b429","Red":"d64545","Sea Green":"3ebd93"}',
    "json arrays": '{"ink": "#102a43", "warm": [\n"#f0b429",\n"#d64545"], "x": [["#3ebd93"]]}',
    "json pairs": '[["Navy", "#102a43"], ["Gold", "#f0b429"], ["Red", "#d64545"], '
    '["Teal", "#3ebd93"]]',
    "json by colour": '{"#102a43": "navy", "#f0b429": "gold", "#d64545": "red", "#3ebd93": "teal"}',
    "json triples": "[[16, 42, 67], [240, 180, 41], [214, 69, 69], [62, 189, 147]]",
    "several exports": """/* CSV */
102a43,f0b429,d64545,3ebd93

/* Array */
["102a43","f0b429","d64545","3ebd93"]

/* Object */
{"Navy":"102a43","Gold":"f0b429"}

/* Records */
[{"name":"Red","hex":"d64545","rgb":[214,69,69],"lab":[50,57,32]}]

/* XML */
<palette>
  <color name="Teal" hex="3ebd93" r="62" g="189" b="147" />
</palette>""",
    "yaml": """---
scheme: Chocolate # not #000000
author: Jo O'Neill (https://example.org/#fff)
#base09: "ff0000"
base00: "102a43" #222222
base01: f0b429 #yellow
base02: '#d64545'
base03: #3ebd93
""",
    "yaml records": """colours:
- name: Navy
  rgb:
    - 16
    - 42
    - 67
- name: Gold
  hex: f0b429
  hsl: [42, 87, 55]
-   r: 214
    g: 69
    b: 69
- "#3ebd93"
""",
    "toml": '[[colors]]\nname = "Navy"\nhex = "102a43"\n[[colors]]\nrgb = [240, 180, 41]\n'
    '[more]\nall = [\n  "#d64545", # red\n  "#3ebd93",\n]\n',
    "android": """<?xml version="1.0" encoding="utf-8"?>
<resources><!-- <color name="old">#000</color> -->
  <color name="navy">#FF102A43</color> <color name="gold">#f0b429</color>
  <color name="link">@color/navy</color> <string name="app">Tomato</string>
  <array name="rest"><item>#ffd64545</item><item>#3EBD93</item></array>
</resources>""",
    "xml": """<palette name="Teal"><color name="Navy" hex="102a43" r="16" g="42" b="67"/>
<color name="Gold" r="240" g="180" b="41"/><color><name>Red</name><rgb>D64545</rgb></color>
<color value="#3ebd93"/></palette>""",
    "svg": """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10"><title>Teal</title>
<style>.a { fill: #102a43 }</style><rect fill="#f0b429" stroke="none"/>
<rect style="fill:#d64545"/><rect fill="#3ebd93"/><text fill="#000">Navy</text></svg>""",
    "csv": "Bay colours\nName;Hex;R;G;B\nNavy;102a43;16;42;67\nGold;#f0b429;;;\n\n"
    '"Red; dark";;214;69;69\nTeal;3ebd93;62;189;147\n',
    "markdown": "| Name | Colour |\n|---|---|\n| Navy | `#102a43` |\n| Gold | `#f0b429` |\n"
    "| Red | `#d64545` |\n| Teal | `#3ebd93` |\n",
    "named lines": "#102a43 Navy\n#f0b429 Honey gold\nRed, d64545, hsl(0, 64%, 55%)\n#3ebd93\n",
    "named triples": "16 42 67 Navy\n(240, 180, 41) Honey\nRed,214,69,69\n[62, 189, 147]\n",
    "alpha last": "102a43ff\nf0b429ff\nd64545ff\n3ebd93ff\n",
    "gimp": "GIMP Palette\nName: Bay\n16 42 67 a\n240 180 41 b\n214 69 69\n62 189 147\n",
    "link in json": '{"url": "https://coolors.co/102a43-f0b429-d64545-3ebd93"}',
}


def swatch(model, *values):
    name = "ink\0".encode("utf-16-be")
    return 1, struct.pack(f">H8s4s{len(values)}fH", 4, name, model.encode(), *values, 2)


def ase(blocks):
    body = b"".join(struct.pack(">HI", kind, len(data)) + data for kind, data in blocks)
    return b"ASEF" + struct.pack(">HHI", 1, 0, len(blocks)) + body


def aco(swatches, versions=(1,)):
    names = {1: b"", 2: struct.pack(">I", 4) + "ink\0".encode("utf-16-be")}
    return b"".join(
        struct.pack(">HH", version, len(swatches))
        + b"".join(struct.pack(">5H", *each) + names[version] for each in swatches)
        for version in versions
    )


def png(rows, scale=1, mode=None):
    image = Image.fromarray(np.array(rows, np.uint8).repeat(scale, 0).repeat(scale, 1))
    stream = io.BytesIO()
    image.convert(mode or image.mode, palette=Image.Palette.ADAPTIVE).save(stream, "PNG")
    return stream.getvalue()
