import java.io.File
import org.kerasnmt.Translator

fun main(arguments: Array<String>) {
    Translator.open(File(arguments[0])).use { translator ->
        generateSequence(::readlnOrNull).forEach { line -> println(translator.translate(line).text) }
    }
}
