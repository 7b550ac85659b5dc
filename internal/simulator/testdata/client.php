<?php
// Usage: client.php BILL_URL CONSULT_URL FOLDER DOCUMENT.zip SUMMARY.zip
// Calls every operation as PHP's own client reads it from the WSDL.
[, $billUrl, $consultUrl, $folder, $document, $summary] = $argv;

function connect(string $url): SoapClient
{
    $wsse = 'http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd';
    $login = "<o:Security xmlns:o=\"$wsse\"><o:UsernameToken><o:Username>20123456786MODDATOS</o:Username>"
        . '<o:Password>moddatos</o:Password></o:UsernameToken></o:Security>';
    $client = new SoapClient("$url?wsdl", ['cache_wsdl' => WSDL_CACHE_NONE]);
    $client->__setSoapHeaders(new SoapHeader($wsse, 'Security', new SoapVar($login, XSD_ANYXML)));
    return $client;
}

$bill = connect($billUrl);
$file = ['fileName' => $document, 'contentFile' => file_get_contents("$folder/$document")];
$cdr = $bill->sendBill($file)->applicationResponse;
echo substr($cdr, 0, 2), "\n";
try {
    $bill->sendBill($file);
} catch (SoapFault $fault) {
    echo $fault->faultcode, "\n";
}

$ticket = $bill->sendSummary(['fileName' => $summary, 'contentFile' => file_get_contents("$folder/$summary")])->ticket;
echo $bill->getStatus(['ticket' => $ticket])->status->statusCode, "\n";
echo $bill->getStatus(['ticket' => $ticket])->status->statusCode, "\n";

$consult = connect($consultUrl);
$query = ['rucComprobante' => '20123456786', 'tipoComprobante' => '01', 'serieComprobante' => 'F001', 'numeroComprobante' => 1];
echo $consult->getStatus($query)->status->statusCode, "\n";
echo $consult->getStatusCdr($query)->statusCdr->content === $cdr ? "same CDR" : "another CDR", "\n";
