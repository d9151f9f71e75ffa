"""Logos in the forms that editors and icon sets write. Each is an SVG's whole text."""

import base64
import io

from PIL import Image

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
DISC = '<circle cx="50" cy="50" r="40" fill="#126782"/>'
FLAG = '<path d="M15 10h70L60 35l25 25H30v30H15z" fill="#9b2226"/>'


def svg(content, root='viewBox="0 0 100 100"'):
    return f"<svg {NAMESPACES} {root}>{content}</svg>"


def embed(colour):
    stream = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(stream, "PNG")
    return "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()


FLAT = {
    "illustrator": """<?xml version="1.0" encoding="utf-8"?>
        <!DOCTYPE svg [<!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">]>"""
    + svg(
        """<style type="text/css"><![CDATA[ .st0{fill:#EE9B00;} .st2{display:none;}
        .st1{clip-path:url(#SVGID_2_);fill:none;stroke:#005F73;stroke-width:9;stroke-miterlimit:10;}
        ]]></style><switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1">
        <i:pgfRef xlink:href="#pgf"/></foreignObject><g i:extraneous="self">
        <circle class="st0" cx="70" cy="60" r="50"/><rect class="st2" width="200" height="120"/>
        <defs><circle id="SVGID_1_" cx="70" cy="60" r="50"/></defs><clipPath id="SVGID_2_">
        <use xlink:href="#SVGID_1_" style="overflow:visible;"/></clipPath>
        <polyline class="st1" points="0,90 50,40 70,80 90,30 150,100 "/>
        <path d="M130,20h50c10,0,10,30-10,30s-5,30,10,50h-50V20z"/></g></switch>""",
        'xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 200 120" xml:space="preserve" '
        'style="enable-background:new 0 0 200 120;"',
    ),
    "inkscape-on-a4": svg(
        """<sodipodi:namedview pagecolor="#ffffff"/><defs><linearGradient id="swatch">
        <stop style="stop-color:#0a9396;stop-opacity:1" offset="0"/></linearGradient>
        <linearGradient id="copy" xlink:href="#swatch"/></defs><g transform="translate(-20,-97)">
        <rect style="fill:url(#copy);fill-opacity:1;stroke:#001219;stroke-width:3.26458;
        stroke-dasharray:none;paint-order:markers stroke fill;-inkscape-stroke:none"
        x="60" y="150" width="90" height="60" ry="12"/><text><tspan/></text>
        <path style="fill:#fff" d="m 80,180 a 20,12 30 1 1 9,14 z"/>
        <flowRoot><flowRegion><rect width="200" height="300"/></flowRegion><flowPara/></flowRoot>
        <circle cx="-90" cy="150" r="40"/></g>""",
        'xmlns:sodipodi="urn:sodipodi" width="210mm" height="297mm" viewBox="0 0 210 297"',
    ),
    "figma-frame": svg(
        """<g clip-path="url(#clip0_1_2)"><path fill-rule="evenodd" clip-rule="evenodd"
        d="M24 48C37 48 48 37 48 24C48 11 37 0 24 0C11 0 0 11 0 24C0 37 11 48 24 48ZM24 36C31 36 36
        31 36 24L24 12L12 24C12 31 17 36 24 36Z" fill="#5A189A"/>
        <circle cx="90" cy="40" r="25" fill="#FF9E00"/></g><defs><clipPath id="clip0_1_2">
        <rect width="100" height="48" fill="white"/></clipPath></defs>""",
        'width="100" height="48" viewBox="0 0 100 48" fill="none"',
    ),
    "figma-inside-stroke": svg(
        """<mask id="in" fill="white"><path d="M10 90L50 10L90 90Z"/></mask>
        <path d="M10 90L50 10L90 90Z" fill="#FFD6A5" stroke="#370617" stroke-width="14"
        mask="url(#in)"/>"""
    ),
    "figma-alpha-mask": svg(
        f"""<mask id="m" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="10" y="10"
        width="80" height="80">{DISC}</mask><g mask="url(#m)"><rect width="50" height="100"
        fill="#2D6A4F"/><rect x="50" width="50" height="100" fill="#D00000"/></g>"""
    ),
    "sketch": svg(
        """<title>Mark</title><g stroke="none" fill="none" fill-rule="evenodd">
        <g transform="translate(-310.000000, -42.000000)" fill="#3A0CA3">
        <polygon points="320 52 400 52 400 132"/><rect x="320" y="100" width="30" height="30"
        transform="translate(335, 115) rotate(-315) translate(-335, -115)"/>
        <rect fill-opacity="0" x="310" y="42" width="100" height="100"/></g></g>"""
    ),
    "affinity": svg(
        """<g transform="matrix(2.4,0,0.3,0.8,-20,5)"><circle cx="24" cy="55" r="12"
        style="fill:rgb(233,196,106);stroke:rgb(38,70,83);stroke-width:5px;"/></g>""",
        'width="100%" height="100%" viewBox="0 0 100 100" '
        'style="fill-rule:evenodd;stroke-linecap:round;stroke-linejoin:round;"',
    ),
    "line-icon": svg(
        '<path d="M3 11l9-8 9 8v8a2 2 0 01-2 2H5a2 2 0 01-2-2zM12 16h.01"/>'
        '<line x1="9" x2="15" y1="12" y2="12"/><path d="M0 0h24v24H0z" stroke="none"/>',
        'width="1em" height="1em" viewBox="0 0 24 24" fill="none" stroke="currentcolor" '
        'stroke-width="2" stroke-linecap="round" stroke-linejoin="round" color="#6a040f"',
    ),
    "font-icon": svg(
        '<path d="M200-120q-33 0-56.5-23.5T120-200v-560l360 200 360-200v640Zm80-80h400v-200Z"/>',
        'height="24" viewBox="0 -960 960 960"',
    ),
    "sprite": svg(
        """<symbol id="s" viewBox="0 0 4 2"><path d="M0 2L2 0l3 3z"/></symbol>
        <use href="#s" width="60" height="30" fill="teal"/>
        <use xlink:href="#s" x="30" y="40" width="70" height="60" fill="tomato"/>"""
    ),
    "nested-page": svg(
        f'<svg x="10%" y="20" width="80" height="30" viewBox="0 0 100 100" '
        f'preserveAspectRatio="xMinYMin slice">{DISC}</svg>'
    ),
    "wider-than-its-view": svg(
        '<path d="M-28 2h20v16h-20zM2 18L10 2l8 16z"/><circle cx="38" cy="10" r="8"/>',
        'width="80" height="20" viewBox="0 0 20 20"',
    ),
    "selectors": svg(
        """<style>:root{--brand:#bc4749} g>*:nth-child(2){fill:var(--brand)} #a rect{fill:#386641}
        rect:not(.x):last-child{fill:var(--unset,rgb(20 60 160))!important} a:hover{fill:red}
        @media (prefers-color-scheme:dark){*{fill:#fff!important}} [fill=red]+path{fill:orange}
        @media screen{.x{stroke:#000;stroke-width:3}}</style><g id="a">
        <rect class="x" x="5" y="5" width="40" height="40"/>
        <circle cx="75" cy="25" r="20" fill="red"/><path d="M5 95l20-40 20 40z"/>
        <rect x="55" y="55" width="40" height="40" style="fill:pink"/></g>"""
    ),
    "colours": svg(
        """<path d="M0 0h30v45H0z" style="fill:#00f;fill:color(display-p3 .2 .5 .4)"/>
        <path d="M35 0h30v45H35z" fill="rgba(200,30,90,1)"/>
        <path d="M70 0h30v45H70z" fill="oklch(60% 0.1 250)"/>
        <path d="M0 55h30v45H0z" fill="hsl(40deg 90% 50%)" stroke="transparent"/>
        <path d="M35 55h30v45H35z" fill="purple" style="fill:nonsense"/>
        <path d="M70 55h30v45H70z" style="fill:light-dark(rgb(0, 90, 0), #fff)"/>"""
    ),
    "css-transform": svg(
        '<rect width="50" height="20" style="transform:translateX(40px) rotate(0.125turn)"/>'
    ),
    "mirrored-root": svg(FLAG, 'viewBox="0 0 100 100" transform="matrix(-1,0,0,1,0,0)"'),
    "background": svg(FLAG, 'viewBox="0 0 100 100" style="background:#fefae0"'),
    "crossing-even-odd": svg(
        '<path fill-rule="evenodd" d="M10 10h50v50H10zM40 40h50v50H40zM70 5l25 25V5L70 30z"/>'
    ),
    "bitten": svg(
        '<mask id="m"><rect width="100%" height="100%" fill="#fff"/><circle cx="80" cy="30" '
        f'r="25"/></mask><g mask="url(\'#m\')">{DISC}</g>'
    ),
    "joins": svg(
        """<g fill="none" stroke="#283618" stroke-width="6"><path d="M8 45L15 10l7 35"/>
        <path d="M35 45l15-30 15 30z"/><path d="M75 45l8-30 8 30" stroke-linejoin="bevel"
        stroke-linecap="square"/><path d="M10 85C10 40 50 110 50 60"/>
        <circle cx="78" cy="75" r="14"/></g>"""
    ),
    "dashes": svg(
        """<g fill="none" stroke="#7f5539" stroke-width="5">
        <rect x="10" y="10" width="80" height="80" stroke-dasharray="24 8" stroke-dashoffset="5"/>
        <path d="M30 50h41" stroke-dasharray="0,10" stroke-linecap="round"/></g>"""
    ),
    "hairlines": svg(
        '<g fill="none" stroke="#000" stroke-width=".1"><circle cx="50" cy="50" r="45"/>'
        f'<path d="M5 5L95 80"/></g>{FLAG}'
    ),
    "no-view-box": svg(FLAG, 'width="75pt" height="75pt"'),
    "traced": svg(
        '<g transform="translate(0,100) scale(0.1,-0.1)"><path d="M100 100 c0 500 200 800 400\n'
        '800 l400 -800z l300 -80 0 60z"/></g>'
    ),
}

EFFECTS = {
    "a gradient": svg(
        '<linearGradient id="g"><stop stop-color="#126782"/><stop offset="1" stop-color="#12708c"/>'
        '</linearGradient><circle cx="50" cy="50" r="40" fill="url(#g)"/>'
    ),
    "opacity": svg(f'{DISC}<path d="M40 40h55v20H40z" fill="rgba(255,200,0,.9)"/>'),
    "a filter": svg(
        '<filter id="f"><feDropShadow dx="3" dy="3" stdDeviation="1"/></filter>'
        f'<g filter="url(#f)">{FLAG}</g>'
    ),
    "a pattern": svg(
        '<pattern id="p" width="20" height="20" patternUnits="userSpaceOnUse"><path '
        'd="M0 0h20v10H0z"/></pattern><circle cx="50" cy="50" r="40" fill="url(#p)"/>'
    ),
    "a mask": svg(
        f'<mask id="m"><path d="M0 0h100v100H0z" fill="#ccc"/></mask><g mask="url(#m)">{DISC}</g>'
    ),
    "markers": svg(
        '<marker id="m" overflow="visible"><circle r="2"/></marker>'
        '<path d="M20 20L80 80" stroke="#000" stroke-width="6" style="marker:url(#m)"/>'
    ),
    "an image": svg(f'{DISC}<image xlink:href="{embed("gold")}" width="40" height="40"/>'),
    "more than flat fills and strokes": svg(f'{DISC}<g style="mix-blend-mode:screen">{FLAG}</g>'),
}
