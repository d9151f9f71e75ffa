"""What PDF/X-4 (ISO 15930-7) asks for beyond CMYK, embedded fonts and a TrimBox."""

import hashlib
import os
import uuid
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pydyf

from ...paint.press import Press
from .objects import Objects, string

_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "pdfxid": "http://www.npes.org/pdfx/ns/id/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
}


def declare_pdfx(objects: Objects, press: Press, title: str, subject: str) -> None:
    """Last, since the document's id is a digest of its content."""
    assert press.profile
    pdf, stamp = objects.pdf, os.environ.get("SOURCE_DATE_EPOCH", "")
    now = datetime.fromtimestamp(int(stamp), UTC) if stamp.isdecimal() else datetime.now(UTC)
    content = hashlib.sha256(b"".join(each.data for each in pdf.objects[1:])).digest()
    document = uuid.UUID(bytes=content[:16], version=4)
    intent = {
        "Type": "/OutputIntent",
        "S": "/GTS_PDFX",
        "OutputConditionIdentifier": pydyf.String("Custom"),
        "Info": string(press.name),
        "DestOutputProfile": objects.stream(press.profile, {"N": 4}),
    }
    dates = dict.fromkeys(("CreationDate", "ModDate"), pydyf.String(f"{now:D:%Y%m%d%H%M%S}+00'00'"))
    pdf.info.update(dates, Trapped="/False", GTS_PDFXVersion=pydyf.String("PDF/X-4"))
    texts = {"dc:title": title} | ({"dc:description": subject} if subject else {})
    properties = {
        "dc:format": "application/pdf",
        **{
            key: f'<rdf:Alt><rdf:li xml:lang="x-default">{escape(text)}</rdf:li></rdf:Alt>'
            for key, text in texts.items()
        },
        "pdf:Producer": "tilerender",
        "pdf:Trapped": "False",
        "pdfxid:GTS_PDFXVersion": "PDF/X-4",
        **{
            f"xmp:{key}Date": now.isoformat(timespec="seconds")
            for key in ("Create", "Modify", "Metadata")
        },
        "xmpMM:DocumentID": f"uuid:{document}",
        "xmpMM:InstanceID": f"uuid:{uuid.uuid5(document, now.isoformat(timespec='seconds'))}",
        "xmpMM:VersionID": "1",
        "xmpMM:RenditionClass": "default",
    }
    namespaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    xmp = [
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>',
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">',
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
        f'<rdf:Description rdf:about="" {namespaces}>',
        *(f"<{key}>{value}</{key}>" for key, value in properties.items()),
        '</rdf:Description></rdf:RDF></x:xmpmeta>\n<?xpacket end="w"?>',
    ]
    # Not compressed, so that tools which know nothing of PDF can find it.
    metadata = pydyf.Stream(["\n".join(xmp).encode()], {"Type": "/Metadata", "Subtype": "/XML"})
    pdf.catalog.update(
        Metadata=objects.add(metadata), OutputIntents=pydyf.Array([objects.add(intent)])
    )
