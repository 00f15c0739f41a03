package io.dlt4j.files.table;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;
import org.codehaus.stax2.XMLInputFactory2;

/** A walk through one part of a workbook. It goes by local names, which ordinary and Strict Open XML share. */
final class ExcelXml implements Closeable {
    private static final XMLInputFactory FACTORY = factory();

    private final InputStream bytes;
    private final int itemDepth;
    private final XMLStreamReader reader;
    private int depth;
    private long itemBytes;

    /** Something is too large for the heap. Unchecked, so that the parser does not take it for damage. */
    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLarge(String what, long limit) {
            super(String.format(Locale.ROOT, "%s takes more than %,d MB.", what, limit >> 20));
        }
    }

    /**
     * Takes the stream over, and stands at the root element.
     *
     * @param itemDepth of the elements that are held whole, such as rows
     */
    ExcelXml(InputStream bytes, int itemDepth) throws IOException, XMLStreamException {
        this.bytes = bytes;
        this.itemDepth = itemDepth;
        try {
            this.reader = FACTORY.createXMLStreamReader(new ProxyInputStream(bytes) {
                @Override
                protected void afterRead(int count) {
                    itemBytes += count;
                    if (itemBytes > Row.LONGEST) {
                        throw new TooLarge("a row or text in it", Row.LONGEST);
                    }
                }
            });
            next(0);
        } catch (XMLStreamException | TooLarge e) {
            bytes.close();
            throw e;
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        // A lazy parser would throw unchecked exceptions.
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        return factory;
    }

    /** Of the element that has just begun. */
    int depth() {
        return depth;
    }

    String name() {
        return reader.getLocalName();
    }

    /** Empty if the element lacks it. */
    String attribute(String name) {
        for (int index = 0; index < reader.getAttributeCount(); index++) {
            if (reader.getAttributeLocalName(index).equals(name)) {
                return reader.getAttributeValue(index);
            }
        }
        return "";
    }

    boolean flag(String name) {
        return attribute(name).equals("1") || attribute(name).equals("true");
    }

    /** Goes to the next element anywhere inside the one at a depth, or else to the end of that one. */
    boolean next(int within) throws XMLStreamException {
        while (depth >= within && reader.hasNext()) {
            int event = reader.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                depth++;
                if (depth <= itemDepth) {
                    itemBytes = 0;
                }
                return true;
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            }
        }
        return false;
    }

    /** The same for the next element of a name. */
    boolean find(String name, int within) throws XMLStreamException {
        while (next(within)) {
            if (name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** Goes to the end of the element that has just begun. */
    void skip() throws XMLStreamException {
        find("", depth);
    }

    /** Reads an element that holds only text. */
    String text() throws XMLStreamException {
        depth--;
        return reader.getElementText();
    }

    /** Reads a text that may be in several fonts, without its phonetic guide. */
    String richText() throws XMLStreamException {
        StringBuilder text = new StringBuilder();
        for (int element = depth; next(element); ) {
            if (name().equals("t")) {
                text.append(text());
            } else if (name().equals("rPh")) {
                skip();
            }
        }
        return text.toString();
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
